#define CASTS_SHADOW (1u << 22)

float4 ExpandColour(uint word)
{
    return float4(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >> 24) / 255.0;
}
