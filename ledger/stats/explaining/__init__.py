"""M21: in which behaviours, endings, tests and tasks do two arms differ?"""
