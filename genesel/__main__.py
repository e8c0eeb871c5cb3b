from genesel.cli.commands import main

main()
