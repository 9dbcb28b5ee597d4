from grammarlang.cli import main

main(prog_name="grammarlang")
