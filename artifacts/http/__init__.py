"""What the REST views of every app share: errors, parsing, looking things up, and sending a file."""
