"""What the Word, Excel and PowerPoint formats share."""
