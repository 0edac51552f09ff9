"""The English words that deny what follows them, for every parser that must notice one."""

# For use between word boundaries in a pattern that ignores case. Players often leave out the apostrophe.
NEGATION = r"not|never|\w+n['’]t|dont|didnt|isnt|cant|wont"
