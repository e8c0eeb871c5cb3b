"""Small gene panels that classify expression samples, with an honest accuracy."""
