import json
import os
import signal
import sys
from pathlib import Path


def misbehave(fault, moves):
    kind, due, marker = [*fault.split("@"), "", ""][:3]
    if not kind or int(due or 0) != moves or (marker and Path(marker).exists()):
        return
    if marker:
        Path(marker).touch()
    if kind == "crash":
        print("Receiving unhandled NULL exception", flush=True)
        os.kill(os.getpid(), signal.SIGSEGV)
    signal.pause()


def log(call):
    if file := os.environ.get("STAND_IN_LOG"):
        with Path(file).open("a") as lines:
            print(
                json.dumps({"pid": os.getpid(), "display": os.environ.get("DISPLAY"), "call": call}),
                file=lines,
            )


def main():
    print("Found path:", sys.argv[0], flush=True)  # as Unity does
    fault, moves = os.environ.get("STAND_IN_FAULT", ""), 0
    log({"action": "Start", "arguments": sys.argv[1:]})
    misbehave(fault, moves)

    from support.unity.game import Game
    from support.unity.wire import Fifo, Http

    is_newer = os.environ.get("AI2THOR_SERVER_TYPE") == "FIFO"
    wire, game, call = Fifo() if is_newer else Http(), Game(is_newer), {"action": "Pass", "sequenceId": 0}
    while "action" in call:
        call = wire.exchange(call.pop("sequenceId"), *game.answer(call))
        log({name: value for name, value in call.items() if name != "sequenceId"})
        if call.get("action") == "MoveAhead":
            misbehave(fault, moves := moves + 1)


main()
