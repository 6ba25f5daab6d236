"""`/fight` and its tracker."""
