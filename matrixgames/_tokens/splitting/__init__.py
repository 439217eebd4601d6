"""A test spread over the workers of an executor, which share no memory and no disk."""
