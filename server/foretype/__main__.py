import sys

from foretype.cli import main

sys.exit(main())
