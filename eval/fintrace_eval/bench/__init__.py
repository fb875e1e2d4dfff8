"""`fintrace bench`: speed and size on a random supply graph, beside other libraries."""
