"""What every layer shares: immutable values, names, messages, refusals and markup."""
