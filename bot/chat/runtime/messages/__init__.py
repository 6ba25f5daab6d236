"""What a message holds, how it is sent, and how it is kept up to date."""
