"""Calls into a running graph."""


def result_of(client, future):
    client.wait(future.done, "the graph", 60)
    return future.result()


def call(client, service, name, /, **fields):
    caller = client.node.create_client(service, name)
    client.wait(caller.service_is_ready, name, 60)
    return result_of(client, caller.call_async(service.Request(**fields)))
