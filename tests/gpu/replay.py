"""Usage: replay.py CAPTURE OUT.json. Writes down what RenderDoc shows of a frame, of a `classic` beam and of a followed one."""

import json
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import PurePath

import renderdoc as rd

WORK = rd.ActionFlags.Drawcall | rd.ActionFlags.Dispatch


def work(actions: list[rd.ActionDescription], labels: list[str]) -> Iterator[tuple[str, int]]:
    for action in actions:
        if action.flags & WORK:
            yield "/".join(labels), action.eventId
        yield from work(action.children, [*labels, action.customName])


def debugger_steps(replay: rd.ReplayController, source: rd.ShaderDebugInfo) -> list[str]:
    """What the debugger points at in each step through the first vertex, as "file:line: text", or else ""."""
    lines = {
        (index, number): f"{PurePath(file.filename).name}:{number}: {text.strip()}"
        for index, file in enumerate(source.files)
        for number, text in enumerate(file.contents.splitlines(), 1)
    }
    trace, steps = replay.DebugVertex(0, 0, 0, 0), []
    places = {it.instruction: (it.lineInfo.fileIndex, it.lineInfo.lineStart) for it in trace.instInfo}
    while states := replay.ContinueDebug(trace.debugger):
        steps += [lines.get(places.get(state.nextInstruction), "") for state in states]
    replay.FreeTrace(trace)
    return steps


def resource_named(replay: rd.ReplayController, name: str) -> rd.ResourceId:
    return next(it.resourceId for it in replay.GetResources() if it.name == name)


def debug_step(replay: rd.ReplayController, event: int, group: tuple[int, ...], thread: tuple[int, ...]) -> dict[str, object]:
    """The velocity in this thread's slot before and after the GPU's step, and the one that the debugger leaves in the buffer."""
    velocities, slot = [], 128 * group[0] + thread[0]
    for at in event - 1, event:
        replay.SetFrameEvent(at, True)
        velocities.append(struct.unpack("3f", replay.GetBufferData(resource_named(replay, "beam motions"), 32 * slot + 16, 12)))
    shader = replay.GetPipelineState().GetShaderReflection(rd.ShaderStage.Compute)
    motions = next(it for block in shader.readWriteResources for it in block.variableType.members if it.name == "motions")

    trace, debugged = replay.DebugThread(group, thread), None
    while states := replay.ContinueDebug(trace.debugger):
        for value in (change.after for state in states for change in state.changes):
            # The last whole BeamMotion is the one that is stored.
            if [it.name for it in value.members] == [it.name for it in motions.type.members]:
                debugged = list(value.members[2].value.f32v[:3])
    replay.FreeTrace(trace)
    fields = [it.name for it in motions.type.members]
    return {"fields": fields, "before": velocities[0], "after": velocities[1], "debugged": debugged}


def numbers_after(words: str, notes: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(rf"{words} \((.*?)\)", notes)[0].split(",")))


def describe_followed(replay: rd.ReplayController, events: dict[str, int], notes: str) -> dict[str, object]:
    """Does what the capture's own labels say."""
    dispatch = events["simulate/step/" + re.findall(r"(\w+), group", notes)[0]]
    step = debug_step(replay, dispatch, numbers_after("group", notes), numbers_after("thread", notes))

    draw = next(it for it in leaves(replay.GetRootActions()) if it.parent and it.parent.customName == "followed beam")
    replay.SetFrameEvent(draw.eventId, True)
    vertices = replay.GetPipelineState().GetVBuffers()[0]
    position = struct.unpack("3f", replay.GetBufferData(vertices.resourceId, 32 * draw.instanceOffset, 12))

    replay.SetFrameEvent(events["composite"], True)
    x, y = numbers_after("pixel", notes)
    history = replay.PixelHistory(resource_named(replay, "light image"), x, y, rd.Subresource(), rd.CompType.Typeless)
    added = [list(it.shaderOut.col.floatValue[:3]) for it in history if it.eventId == draw.eventId]
    return {"step": step, "instances": draw.numInstances, "position": position, "added": added}


def leaves(actions: list[rd.ActionDescription]) -> Iterator[rd.ActionDescription]:
    for action in actions:
        yield from leaves(action.children) if action.children else [action] if action.flags & WORK else []


def members_of(variable: rd.ShaderConstantType) -> Iterator[rd.ShaderConstant]:
    for member in variable.members:
        yield member
        yield from members_of(member.type)


def misread_structs(replay: rd.ReplayController, event: int) -> Iterator[str]:
    """The buffer viewer takes a block for std430 unless a vector lies across 16 bytes, and then misplaces these."""
    replay.SetFrameEvent(event, True)
    shader = replay.GetPipelineState().GetShaderReflection(rd.ShaderStage.Compute)
    roots = [block.variableType.members for block in shader.readWriteResources] + [block.variables for block in shader.constantBlocks]
    for root in roots:
        members = [*root, *(it for member in root for it in members_of(member.type))]
        if all(it.byteOffset % 16 + 4 * it.type.columns <= 16 for it in members if not it.type.members):
            holders = [it for it in members if any(member.type.columns > 2 for member in it.type.members)]
            yield from (it.type.name for it in holders if it.byteOffset % 16 or it.type.arrayByteStride % 16)


def describe_classic(replay: rd.ReplayController, event: int) -> dict[str, object]:
    replay.SetFrameEvent(event, True)
    state = replay.GetPipelineState()
    output = replay.GetPostVSData(0, 0, rd.MeshDataStage.VSOut)
    data = replay.GetBufferData(output.vertexResourceId, output.vertexByteOffset, 0)
    source = state.GetShaderReflection(rd.ShaderStage.Vertex).debugInfo
    return {
        "attributes": [attribute.name for attribute in state.GetVertexInputs()],
        "source": "".join(file.contents for file in source.files),
        "vertices": [struct.unpack_from("4f", data, vertex * output.vertexByteStride) for vertex in range(4)],
        "debugger_steps": debugger_steps(replay, source),
    }


def steps_by_line(replay: rd.ReplayController, shader: rd.ResourceId) -> bool:
    return replay.GetShader(rd.ResourceId.Null(), shader, replay.GetShaderEntryPoints(shader)[0]).debugInfo.sourceDebugInformation


def describe(replay: rd.ReplayController) -> dict[str, object]:
    events, resources = list(work(replay.GetRootActions(), [])), replay.GetResources()
    labelled = dict(events)
    notes = "\n".join(it.customName for it in replay.GetRootActions())
    simulating = [event for label, event in events if label.startswith(("simulate", "write"))]
    classic = labelled.get("draw beams/classic")
    return {
        "events": [label for label, _ in events],
        "notes": notes,
        "names": [it.name for it in resources if not it.autogeneratedName],
        "unnamed": [it.name for it in resources if it.autogeneratedName],
        "steps_by_line": [steps_by_line(replay, it.resourceId) for it in resources if it.type == rd.ResourceType.Shader],
        "followed": describe_followed(replay, labelled, notes) if "thread" in notes else None,
        "classic": classic and describe_classic(replay, classic),
        "fly": classic and debug_step(replay, labelled["simulate/step/fly"], (0, 0, 0), (0, 0, 0)),
        "misread": classic and [it for event in simulating for it in misread_structs(replay, event)],
    }


rd.InitialiseReplay(rd.GlobalEnvironment(), [])
capture = rd.OpenCaptureFile()
capture.OpenFile(sys.argv[1], "", None)
result, controller = capture.OpenCapture(rd.ReplayOptions(), None)
assert result.OK(), result.Message()
with open(sys.argv[2], "w") as file:
    json.dump(describe(controller), file)
controller.Shutdown()
capture.Shutdown()
rd.ShutdownReplay()
