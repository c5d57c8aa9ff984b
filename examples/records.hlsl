// Hover a struct's name for its size and a picture of its rows, or a member for its offset.

struct Spot
{
    float3 position;
    float range;
    float2 cone;
    float3 direction;
    uint colour; // @bits unorm4x8
};

cbuffer Lighting : register(b0)
{
    float exposure;
    float weights[2];
    float3 ambient;
    Spot spot;
};
