"""The only SQL. Every function takes a `Reader` or `Writer` that is bound to one guild."""
