"""Usage: replay.py CAPTURE OUT.json. Writes down what RenderDoc shows of a frame with a `classic` beam."""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import PurePath

import renderdoc as rd

WORK = rd.ActionFlags.Drawcall | rd.ActionFlags.Dispatch
KINDS = "Buffer Texture View Sampler Shader PipelineState ShaderBinding Pool Query Sync Queue".split()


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


def debug_fly(replay: rd.ReplayController, event: int) -> dict[str, object]:
    """The first beam's velocity before and after the GPU's step, and the one that the debugger leaves in the buffer."""
    buffer = next(it.resourceId for it in replay.GetResources() if it.name == "beam motions")
    velocities = []
    for at in event - 1, event:
        replay.SetFrameEvent(at, True)
        velocities.append(struct.unpack("3f", replay.GetBufferData(buffer, 16, 12)))
    blocks = replay.GetPipelineState().GetShaderReflection(rd.ShaderStage.Compute).readWriteResources
    motions = next(it for block in blocks for it in block.variableType.members if it.name == "motions")

    trace, debugged = replay.DebugThread((0, 0, 0), (0, 0, 0)), None
    while states := replay.ContinueDebug(trace.debugger):
        for value in (change.after for state in states for change in state.changes):
            # The last whole BeamMotion is the one that is stored.
            if [it.name for it in value.members] == [it.name for it in motions.type.members]:
                debugged = list(value.members[2].value.f32v[:3])
    replay.FreeTrace(trace)
    fields = [it.name for it in motions.type.members]
    return {"fields": fields, "before": velocities[0], "after": velocities[1], "debugged": debugged}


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


def describe(replay: rd.ReplayController) -> dict[str, object]:
    events = list(work(replay.GetRootActions(), []))
    replay.SetFrameEvent(dict(events)["draw light/draw beams/classic"], True)
    state = replay.GetPipelineState()
    output = replay.GetPostVSData(0, 0, rd.MeshDataStage.VSOut)
    data = replay.GetBufferData(output.vertexResourceId, output.vertexByteOffset, 0)

    source = state.GetShaderReflection(rd.ShaderStage.Vertex).debugInfo
    steps = debugger_steps(replay, source)

    resources = [it for it in replay.GetResources() if it.type in [getattr(rd.ResourceType, kind) for kind in KINDS]]
    return {
        "events": [label for label, _ in events],
        "attributes": [attribute.name for attribute in state.GetVertexInputs()],
        "source": "".join(file.contents for file in source.files),
        "vertices": [struct.unpack_from("4f", data, vertex * output.vertexByteStride) for vertex in range(4)],
        "debugger_steps": steps,
        "has_source_debugging": source.sourceDebugInformation,
        "fly": debug_fly(replay, dict(events)["simulate/step/fly"]),
        "misread": [it for label, event in events if label.startswith(("simulate", "write")) for it in misread_structs(replay, event)],
        "names": [it.name for it in resources if not it.autogeneratedName],
        "unnamed": [it.name for it in resources if it.autogeneratedName],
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
