import sys

from ctxsim.cli.main import main

sys.exit(main())
