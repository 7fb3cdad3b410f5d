"""Which instruction files load, and in what order.

`places` lists the slots where Claude Code looks. `loader` opens a slot and follows its imports. `startup` visits the
slots of the start, and `lazy` those between the launch folder and a file that was read. `agents_md` and `memory` add
their own files to both, and `on_read` gives the order after a read. What is found is cached per world, so a further
read only matches patterns.
"""
