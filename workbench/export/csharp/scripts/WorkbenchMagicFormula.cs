/// <summary>Pacejka's 1989 Magic Formula at one load, without camber. Slip is in % or degrees, and force in N.</summary>
public struct WorkbenchMagicFormula
{
    const double RatedLoad = 4000.0; // At which the peaks are looked for, N.
    const int LastStep = 1500;

    public readonly double peak;
    readonly double stiffness, shape, curvature, shift;

    WorkbenchMagicFormula(double slope, double shape, double peak, double curvature, double shift)
    {
        stiffness = shape * peak != 0.0 ? slope / (shape * peak) : 0.0;
        this.shape = shape;
        this.peak = peak;
        this.curvature = curvature;
        this.shift = shift;
    }

    public static WorkbenchMagicFormula Of(WorkbenchLongitudinal b, double load)
    {
        double z = load / 1000.0, slope = (b.b3 * z + b.b4) * z * Math.Exp(Math.Min(-b.b5 * z, 50.0));
        return new WorkbenchMagicFormula(slope, b.b0, (b.b1 * z + b.b2) * z, (b.b6 * z + b.b7) * z + b.b8, b.b9 * z + b.b10);
    }

    /// <summary>Without its shifts, which would pull the car to one side.</summary>
    public static WorkbenchMagicFormula Of(WorkbenchLateral a, double load)
    {
        double z = load / 1000.0, slope = a.a3 * 2.0 * z * a.a4 / Math.Max((double)a.a4 * a.a4 + z * z, 1e-30);
        return new WorkbenchMagicFormula(slope, a.a0, (a.a1 * z + a.a2) * z, a.a6 * z + a.a7, 0.0);
    }

    public double Force(double slip)
    {
        double x = stiffness * (slip + shift);
        return peak * Math.Sin(shape * Math.Atan(x - curvature * (x - Math.Atan(x))));
    }

    /// <summary>The force at the rated load, by thousandths of slip ratio.</summary>
    public static Func<int, double> Walk(WorkbenchLongitudinal b)
    {
        WorkbenchMagicFormula curve = Of(b, RatedLoad);
        return i => curve.Force(i / 10.0);
    }

    /// <summary>The same by thousandths of a radian, shifts included.</summary>
    public static Func<int, double> Walk(WorkbenchLateral a)
    {
        WorkbenchMagicFormula curve = Of(a, RatedLoad);
        double z = RatedLoad / 1000.0;
        return i => curve.Force(i * 0.18 / Math.PI + a.a9 * z + a.a10) + a.a12 * z + a.a13;
    }

    /// <summary>The slip at which a walk's force stops rising.</summary>
    public static float PeakOf(Func<int, double> force, float ifNone)
    {
        int top = TopOf(force);
        return top < LastStep ? top / 1000f : ifNone;
    }

    /// <summary>The slip at which a walk first reaches a share of its greatest force.</summary>
    public static float Reaching(Func<int, double> force, double share)
    {
        int top = TopOf(force);
        double wanted = share * force(top);
        return First(top, i => force(i) >= wanted) / 1000f;
    }

    static int TopOf(Func<int, double> force) => First(LastStep, i => force(i + 1) < force(i));

    // The first step at which a test holds, or else the last. Its strides grow, and then shrink.
    static int First(int last, Func<int, bool> holds)
    {
        int before = 0, found = last;
        for (int stride = 1; stride < LastStep && found == last; stride *= 2)
        {
            if (stride >= last || holds(stride)) found = Math.Min(stride, last);
            else before = stride;
        }
        while (found - before > 1)
        {
            int middle = (before + found) / 2;
            if (holds(middle)) found = middle;
            else before = middle;
        }
        return found;
    }
}
