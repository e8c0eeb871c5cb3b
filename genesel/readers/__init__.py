"""From the user's files to a study. `assembly` leads the way:

file -> formats/ -> grids/ -> layout/ -> Table -> labels/ -> cleaning -> Study
                 -> matrices/ --------->

Any step may ask `names/` what a name stands for.
"""
