"""What a person does at the table: who may, one transaction, and who may see the result."""
