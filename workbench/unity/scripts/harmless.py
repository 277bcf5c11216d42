"""Scripts of common packages that leave a car's physics alone, known by their fields."""

from workbench.unity.document import ClassId
from workbench.unity.hierarchy import Attached

_SIGNS = (
    *("m_RaycastTarget", "m_Navigation", "m_UiScaleMode", "m_BlockingMask"),  # UI
    *("m_UsePipelineSettings", "m_RenderShadows", "m_UseScreenSpaceShadows"),  # Lights and cameras
    *("m_StandbyUpdate", "StandbyUpdate", "m_DefaultBlend", "DefaultBlend"),  # Cinemachine
    *("m_ImpulseDefinition", "ImpulseDefinition", "AutoEnableInputs"),
    *("sharedProfile", "m_DecalLayerMask", "volumeLayer"),  # Volumes and decals
    *("m_MeshFormatVersion", "m_UnmodifiedMeshVersion"),  # ProBuilder
    *("m_SensorName", "DemonstrationName"),  # ML-Agents
    *("m_RigLayers", "m_Effectors", "drawTripods"),  # Animation Rigging
    *("m_TrackingType", "m_RequestedTrackingOriginMode", "m_ActionAssets"),  # XR
    *("NetworkedBehaviours", "GlobalObjectIdHash", "serverOnly"),  # A network object's identity
    # These copy the owner's pose to the other players.
    *(
        "SyncScale",
        "SyncPositionX",
        "syncPosition",
        "m_SynchronizePosition",
        "UseRigidBodyForMotion",
    ),
)
_CAMERA_SIGNS = ("m_StandbyUpdate", "StandbyUpdate")


def leaves_physics_alone(script: Attached, others: list[Attached]) -> bool:
    """`others` are the car's scripts. A Cinemachine camera's parts are on it or just under it."""
    component, node = script.component, script.node
    if not component.flag("m_Enabled", True) or any(map(component.has_field, _SIGNS)):
        return True
    if component.has_field("m_Weight") and component.has_field("m_Data"):  # A rig's constraint.
        return True
    if node.transform and node.transform.class_id == ClassId.RECT_TRANSFORM:
        return True
    cameras = (each.node for each in others if any(map(each.component.has_field, _CAMERA_SIGNS)))
    return any(camera in (node, node.parent) for camera in cameras)
