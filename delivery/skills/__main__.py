"""`python -m delivery.skills`: the command, where its script is not on the PATH."""

import sys

from delivery.skills.cli import main

sys.exit(main())
