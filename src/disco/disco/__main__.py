from disco.cli import main

main()
