"""Making rolls, and looking back over them."""
