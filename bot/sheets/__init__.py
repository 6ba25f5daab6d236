"""A character: its entries, the values that follow from them, and changes to them."""
