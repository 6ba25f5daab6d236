"""What play by post stores: who is waited for, their pings and their prefixes."""
