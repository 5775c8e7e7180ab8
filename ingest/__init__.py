"""Files in, Arrow batches out. Internal: programs use `ledger`.

`discovery` finds sources and their place in a round without understanding them. `batches` turns
their bytes into typed rows, in the vocabulary of `events`. Each format has a module in `formats`.
"""
