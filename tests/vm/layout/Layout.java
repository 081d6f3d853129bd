// Fields and elements lie where HotSpot 17 puts them, whichever of references and class pointers are compressed.
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import jdk.internal.misc.Unsafe;

public class Layout {
    static class OneByte { byte b; }
    static class OneLong { long j; }
    static class Mixed { byte b; Object l; long j; short s; int i; boolean z; double d; Object m; char c; }
    static class FillsHole extends OneLong { Object l; byte b; short s; }
    static class FillsPadding extends OneByte { long j; int i; short s; byte c; }
    static class Third extends FillsHole { byte x; Object y; long z; }

    public static void main(String[] arguments) throws Exception {
        Unsafe unsafe = Unsafe.getUnsafe();
        for (Class<?> cls : new Class<?>[] {OneByte.class, OneLong.class, Mixed.class, FillsHole.class, FillsPadding.class,
                                            Third.class, HashMap.class, Class.forName("java.util.HashMap$Node")}) {
            StringBuilder line = new StringBuilder(cls.getName());
            for (Field field : cls.getDeclaredFields())
                if (!Modifier.isStatic(field.getModifiers())) line.append(" " + field.getName() + "@" + unsafe.objectFieldOffset(field));
            System.out.println(line);
        }
        for (Class<?> cls : new Class<?>[] {byte[].class, char[].class, int[].class, long[].class, Object[].class})
            System.out.println(cls.getName() + " " + unsafe.arrayBaseOffset(cls) + " + " + unsafe.arrayIndexScale(cls));
    }
}
