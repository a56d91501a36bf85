"""Calls into a running graph."""


def result_of(client, future):
    client.wait(future.done, "the graph", 60)
    return future.result()
