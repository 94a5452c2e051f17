from crac.cli.main import main

main()
