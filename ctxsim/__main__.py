"""`python -m ctxsim` is the `ctxsim` command."""

import sys

from ctxsim.cli.main import main

sys.exit(main())
