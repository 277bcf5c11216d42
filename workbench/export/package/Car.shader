// Written by Handling Workbench. It shades by itself and asks for no light, because unlit shaders
// work in both the built-in render pipeline and URP.
Shader "Handling Workbench/Car"
{
    Properties
    {
        _Color ("Color", Color) = (1, 1, 1, 1)
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }

        CGINCLUDE
        #include "UnityCG.cginc"

        half4 _Color;

        struct Varyings
        {
            float4 position : SV_POSITION;
            float3 normal : TEXCOORD0;
        };

        Varyings Vertex(appdata_base input)
        {
            Varyings output;
            output.position = UnityObjectToClipPos(input.vertex);
            output.normal = UnityObjectToWorldNormal(input.normal);
            return output;
        }

        half4 Fragment(Varyings input) : SV_Target
        {
            half light = dot(normalize(input.normal), normalize(float3(0.3, 0.8, -0.5)));
            return half4(_Color.rgb * (0.6 + 0.4 * light), 1);
        }
        ENDCG

        Pass
        {
            CGPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            ENDCG
        }

        // URP's depth priming hides whatever lacks this pass.
        Pass
        {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            CGPROGRAM
            #pragma vertex Vertex
            #pragma fragment Depth
            half4 Depth(Varyings input) : SV_Target { return input.position.z; }
            ENDCG
        }

        UsePass "Legacy Shaders/VertexLit/SHADOWCASTER"
    }
}
