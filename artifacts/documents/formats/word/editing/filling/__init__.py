"""What a Word template needs beyond new words: repeated and conditional parts, pictures, fields and controls."""
