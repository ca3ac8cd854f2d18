"""A function for each method of the protocol, which takes the session and the parameters."""
