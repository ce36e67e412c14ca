from rffcast.cli import main

raise SystemExit(main())
