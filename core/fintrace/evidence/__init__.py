"""Knowledge units, and the checks and confidence that rest on them."""
