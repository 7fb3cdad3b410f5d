"""Read-only file systems, and the writer of edits. The engine reads every file through a file system.

`links.LinkedTree` follows links on top of three basic methods: `entry`, `data` and `children`. `interface.FileSystem`
adds what git ignores, and changes held in memory. The files come from `Disk`, `Memory` or a git `Revision`. `Confined`
and `Committable` hide a part of another file system, and `WithArchives` shows its zip files as folders. `Named` finds
names as another platform's disk does. None of them ever changes an answer, so results can be cached.

In a repository, `checkout` asks git what is ignored. Anywhere else, `ignore_files` reads the `.gitignore` files.

`writer` changes a user's files, as `rewrites` describe. The engine never imports it.
"""
