"""Play by post: who must act next, and telling them."""
