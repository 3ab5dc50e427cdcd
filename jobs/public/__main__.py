from entaug.jobs.cli import main

main()
