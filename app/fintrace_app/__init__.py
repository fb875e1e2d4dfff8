"""The interfaces: pages, servers and commands. None holds investigation logic."""
