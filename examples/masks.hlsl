// Hover a mask to see which bits it selects, and what they become.
#include "material.hlsli"

float Roughness(uint material)
{
    return float((material >> 10) & 0x3FFu) / 1023.0;
}

bool CastsShadow(uint flags)
{
    return (flags & CASTS_SHADOW) != 0;
}

float CopySign(float magnitude, float x)
{
    return asfloat((asuint(magnitude) & 0x7FFFFFFFu) | (asuint(x) & 0x80000000u));
}

uint EvenBits(uint morton)
{
    return morton & 0x55555555u;
}

uint AlignDown(uint address)
{
    return address & ~63;
}

// A multiplier is neither a mask nor a packed value.
uint Scramble(uint seed)
{
    return seed * 0x9E3779B9u;
}

// The included file's function says how this constant is read.
float4 Amber()
{
    return ExpandColour(0xFF10A0F0u);
}
