from aspectlens.cli.app import main

main()
