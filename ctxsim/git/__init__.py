"""Questions to git. Nothing here changes a repository, or lets a repository's configuration run a program.

`command` starts every git process, with settings that make this safe, and stops one that hangs for a known cause.
`blame` finds the commit of each line of a file, and `commits` lists the files that recent commits changed. `history`
finds what was deleted or renamed, and `objects` reads trees and blobs.
"""
