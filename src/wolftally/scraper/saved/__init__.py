"""Reading a thread from pages saved in a browser, which may be in any order, overlap or be saved twice."""
