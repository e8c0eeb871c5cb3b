"""Methods that users register: what they are, and how they are called."""
