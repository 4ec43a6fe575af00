import sys

from simtrans.cli.main import main

sys.exit(main())
