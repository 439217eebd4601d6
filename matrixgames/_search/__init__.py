"""What `search` shares with the engines of shipped games and with the front ends."""
