// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED --add-exports java.base/jdk.internal.org.objectweb.asm.util=ALL-UNNAMED

/** Loading, resolution, access and selection (JVMS 5), and the linking exceptions of each instruction (JVMS 6). */
public class Linking {
    public static void main(String[] arguments) {
        Cases.run("""
            == missing superclass
            class T extends A
            == its own superclass
            class T extends T
            == circular interfaces
            class T implements I
            interface I implements J
            interface J implements I
            == extends an interface
            class T extends ~Runnable
            == implements a class
            no message
            class T implements ~Number
            == extends a final class
            class T extends ~String
            == overrides a final method
            method public notify ()V | return
            == a final method of another package is not overridden
            class T extends p/A
            method m ()V | return
            class p/A
            method final m ()V | return
            == inaccessible superclass
            class T extends p/A
            class p/A package
            == inaccessible superinterface
            class T implements p/I
            interface p/I package
            == the same package in another loader
            class T extends A
            parent
            class A package
            == unexported superclass
            class T extends sun/security/util/Debug
            == unexported class
            run V | ldc class:jdk/internal/misc/VM, return
            == inaccessible element
            run V | iconst_0, anewarray [Lp/A;, return
            class p/A package
            == a package of the JDK
            run V | ldc class:java/lang/Mine, return
            class java/lang/Mine
            == permitted subclass
            class T extends A
            class A
            @PermittedSubclasses 1 class:T
            == unpermitted subclass
            class T extends A
            class A
            @PermittedSubclasses 1 class:B
            == unpermitted implementation
            class T implements I
            interface I
            @PermittedSubclasses 1 class:B
            == permitted in another module
            class T extends A
            parent
            class A
            @PermittedSubclasses 1 class:T
            == sealing means nothing before version 61
            class T extends A
            class A version 60
            @PermittedSubclasses 1 class:B
            == record components
            class T final extends ~Record
            @Record 2 utf8:a utf8:I 0 utf8:b utf8:[J 0
            run L~Object; | ldc class:T, invokevirtual ~Class.getRecordComponents:()[L~reflect/RecordComponent;,
                invokestatic java/util/Arrays.toString:([L~Object;)L~String;, areturn
            == missing class
            run V | new A, return
            == null passes for a missing class
            run I | aconst_null, checkcast A, instanceof A, ireturn
            == an object does not
            run V | ldc string:x, instanceof A, return
            == an unused catch type must exist
            run V | a: nop, b: return, c: frame / ~Throwable, return, catch a b c A
            == new of an abstract class
            run V | new ~Number, return
            == new of an interface
            run V | new ~Runnable, return
            == new of Class
            run V | new ~Class, return
            == a failed initialiser
            run V | new A, return
            class A
            method static <clinit> ()V | iconst_0, iconst_0, idiv, return
            == missing field
            run V | getstatic T.x:I, return
            == field of another type
            field static x J
            run V | getstatic T.x:I, return
            == instance field as static
            field x I
            run V | getstatic T.x:I, return
            == static field as instance, before the null
            field static x I
            run V | aconst_null, getfield T.x:I, return
            == an interface's field comes before a superclass's
            class T extends A implements I
            run I | getstatic T.x:I, ireturn
            class A
            field static x I
            interface I
            field public static final x I
            @ConstantValue int:7
            == private field
            run V | getstatic A.x:I, return
            class A
            field private static x I
            == package field
            run V | getstatic p/A.x:I, return
            class p/A
            field static x I
            == protected field
            run V | getstatic p/A.x:I, return
            class p/A
            field protected static x I
            == protected static field through a sibling
            class T extends p/A
            run V | getstatic B.x:I, return
            class B extends p/A
            class p/A
            field protected static x I
            == protected method through a sibling
            class T extends p/A
            run V | aconst_null, invokevirtual B.m:()V, return
            class B extends p/A
            class p/A
            method protected m ()V | return
            == another class's final field
            run V | iconst_0, putstatic A.x:I, return
            class A
            field static final x I
            == final field outside the initialiser
            field static final x I
            run V | iconst_0, putstatic T.x:I, return
            == which was allowed before version 53
            class T version 52
            field static final x I
            run V | iconst_0, putstatic T.x:I, return
            == missing method
            run V | invokestatic T.m:()V, return
            == inherited constructor
            run V | construct T, return
            == instance method as static
            method m ()V | return
            run V | invokestatic T.m:()V, return
            == static method as virtual
            method static m ()V | return
            run V | aconst_null, invokevirtual T.m:()V, return
            == static method as special
            method static m ()V | return
            run V | aconst_null, invokespecial T.m:()V, return
            == static method through invokeinterface
            run V | aconst_null, invokeinterface I.m:()V, return
            interface I
            method public static m ()V | return
            == interface as a class
            run V | aconst_null, invokevirtual ~Runnable.run:()V, return
            == class as an interface
            run V | aconst_null, invokeinterface ~Thread.run:()V, return
            == static interface method as a class's
            run V | invokestatic I.m:()V, return
            interface I
            method public static m ()V | return
            == static class method as an interface's
            run V | invokestatic imethod:~Thread.yield:()V, return
            == static interface methods are not inherited
            class T implements I
            run V | invokestatic T.m:()V, return
            interface I
            method public static m ()V | return
            == private method
            run V | invokestatic A.m:()V, return
            class A
            method private static m ()V | return
            == private constructor
            run V | construct ~Math, return
            == missing native code
            method static native m ()V
            run V | invokestatic T.m:()V, return
            == abstract method
            class T extends A
            constructor
            run V | construct T, invokevirtual A.m:()V, return
            class A abstract
            constructor
            method abstract m ()V
            == unimplemented interface method
            class T implements ~Runnable
            constructor
            run V | construct T, invokeinterface ~Runnable.run:()V, return
            == method made abstract again
            no message
            class T extends B
            constructor
            run V | construct T, invokevirtual A.m:()V, return
            class B abstract extends A
            constructor
            method abstract m ()V
            class A
            constructor
            method m ()V | return
            == super call of an abstract method
            no message
            class T extends ~Number
            constructor
            run V | construct T, invokespecial ~Number.intValue:()I, return
            == super call of an abstract method, before the null
            no message
            class T extends ~Number
            run V | aconst_null, invokespecial ~Number.intValue:()I, return
            == super call finds the nearest method
            class T extends B
            constructor
            run I | construct T, invokespecial A.m:()I, ireturn
            class B extends A
            constructor
            method m ()I | iconst_2, ireturn
            class A
            constructor
            method m ()I | iconst_1, ireturn
            == receiver without the interface
            run V | ldc string:x, invokeinterface ~Runnable.run:()V, return
            == receiver with only the superinterface
            class T implements I
            constructor
            run V | construct T, invokeinterface J.m:()V, return
            interface J implements I
            interface I
            method public m ()V | return
            == Object's method through an interface
            run I | ldc string:x, invokeinterface ~CharSequence.hashCode:()I, ireturn
            == and on a receiver without it
            run I | ldc string:x, invokeinterface ~Runnable.hashCode:()I, ireturn
            == Object's final method on a receiver without it
            run V | ldc string:x, invokeinterface ~Runnable.getClass:()L~Class;, return
            == Object's protected method through an interface
            run V | ldc string:x, invokeinterface ~CharSequence.clone:()L~Object;, return
            == selected method is not public
            no message
            run V | construct A, invokeinterface ~Runnable.run:()V, return
            class A implements ~Runnable
            constructor
            method run ()V | return
            == private and static methods are not selected
            run I | construct A, invokeinterface I.m:()I, construct A, invokeinterface I.n:()I, iadd, ireturn
            class A implements I
            constructor
            method private m ()I | iconst_1, ireturn
            method public static n ()I | iconst_1, ireturn
            interface I
            method public m ()I | iconst_5, ireturn
            method public n ()I | iconst_5, ireturn
            == conflicting defaults
            no message
            class T implements I implements J
            constructor
            run V | construct T, invokevirtual T.m:()V, return
            interface I
            method public m ()V | return
            interface J
            method public m ()V | return
            == a default beside an abstract method
            class T implements I implements J
            constructor
            run I | construct T, invokeinterface I.m:()I, ireturn
            interface I
            method public abstract m ()I
            interface J
            method public m ()I | iconst_3, ireturn
            == a default made abstract again
            no message
            class T implements J
            constructor
            run V | construct T, invokeinterface I.m:()V, return
            interface J implements I
            method public abstract m ()V
            interface I
            method public m ()V | return
            == overriding across packages is transitive
            class T extends p/B
            constructor
            method public m ()I | iconst_3, ireturn
            run I | construct T, invokestatic p/A.call:(Lp/A;)I, ireturn
            class p/B extends p/A
            constructor
            method public m ()I | iconst_2, ireturn
            class p/A
            constructor
            method m ()I | iconst_1, ireturn
            method public static call (Lp/A;)I | aload_0, invokevirtual p/A.m:()I, ireturn
            == but not direct
            class T extends p/A
            constructor
            method public m ()I | iconst_3, ireturn
            run I | construct T, invokestatic p/A.call:(Lp/A;)I, ireturn
            class p/A
            constructor
            method m ()I | iconst_1, ireturn
            method public static call (Lp/A;)I | aload_0, invokevirtual p/A.m:()I, ireturn
            == private interface method
            interface T
            method private m ()I | iconst_4, ireturn
            run I | construct A, dup, invokeinterface T.m:()I, swap, invokespecial imethod:T.m:()I, iadd, ireturn
            class A implements T
            constructor
            == private interface method on a stranger
            interface T
            method private m ()V | return
            run V | ldc string:x, invokeinterface T.m:()V, return
            == invokespecial in an interface on a stranger
            interface T
            method private m ()V | return
            run V | ldc string:x, invokespecial imethod:T.m:()V, return
            == super call in an interface on a stranger
            interface T implements I
            run V | construct A, invokespecial imethod:I.m:()V, return
            class A implements I
            constructor
            interface I
            method public m ()V | return
            == nestmates
            @NestMembers 2 class:A class:B
            run I | invokestatic A.m:()I, ireturn
            class A
            @NestHost class:T
            method private static m ()I | construct B, invokevirtual B.m:()I, ireturn
            class B
            @NestHost class:T
            constructor
            method private m ()I | iconst_5, ireturn
            == a host that disowns its member
            no message
            run V | invokestatic A.m:()V, return
            class A
            @NestHost class:T
            method private static m ()V | return
            == a missing host
            no message
            @NestHost class:Gone
            run V | invokestatic A.m:()V, return
            class A
            @NestHost class:Gone
            method private static m ()V | return
            == a host in another package
            no message
            @NestHost class:p/A
            run V | invokestatic p/A.m:()V, return
            class p/A
            @NestMembers 1 class:T
            method private static m ()V | return
            == a hidden class knows itself, and its nest
            hidden
            constructor
            field x I
            run I | construct T, getfield T.x:I, invokestatic H.secret:()I, iadd, ireturn
            class H
            method private static secret ()I | iconst_5, ireturn
            LOOKUP
            == so does an old one
            hidden
            class T version 49
            constructor
            field x I
            run I | construct T, getfield T.x:I, ireturn
            class H
            LOOKUP
            == but a descriptor cannot name it
            hidden
            no message
            constructor
            method static m (LT;)V | return
            run V | construct T, invokestatic T.m:(LT;)V, return
            class H
            LOOKUP
            == loaders disagree on a parameter
            no message
            run V | ldc class:X, invokestatic A.load:()V, aconst_null, invokestatic A.m:(LX;)V, return
            class X
            parent
            class X
            class A
            method public static load ()V | ldc class:X, return
            method public static m (LX;)V | return
            == loaders disagree on a field
            no message
            run V | ldc class:X, invokestatic A.load:()V, getstatic A.x:[LX;, return
            class X
            parent
            class X
            class A
            method public static load ()V | ldc class:X, return
            field public static x [LX;
            == loaders come to disagree
            no message
            run V | aconst_null, invokestatic A.m:(LX;)V, ldc class:X, return
            class X
            parent
            class X
            class A
            method public static m (LX;)V | ldc class:X, return
            == loaders disagree on an override
            no message
            run V | ldc class:X, invokestatic A.load:()V, new B, return
            class B extends A
            method public m (LX;)V | return
            class X
            parent
            class X
            class A
            method public static load ()V | ldc class:X, return
            method public m (LX;)V | return
            == loaders disagree on an implementation
            no message
            run V | ldc class:X, invokestatic imethod:I.load:()V, new B, return
            class B implements I
            method public m (LX;)V | return
            class X
            parent
            class X
            interface I
            method public static load ()V | ldc class:X, return
            method public abstract m (LX;)V
            == loaders disagree on a default method
            no message
            run V | ldc class:X, invokestatic imethod:I.load:()V, new B, return
            class B implements J
            interface J implements I
            method public m (LX;)V | return
            class X
            parent
            class X
            interface I
            method public static load ()V | ldc class:X, return
            method public abstract m (LX;)V
            == method type of a missing class
            run V | ldc type:(LA;)V, return
            == method type of an inaccessible class
            run V | ldc type:(Lp/A;)V, return
            class p/A package
            == handle of a missing method
            no message
            run V | ldc handle:6:method:T.m:()V, return
            == handle of a missing field
            no message
            run V | ldc handle:2:field:T.x:I, return
            == handle of a private method
            no message
            run V | ldc handle:6:method:A.m:()V, return
            class A
            method private static m ()V | return
            == static handle of an instance method
            no message
            method m ()V | return
            run V | ldc handle:6:method:T.m:()V, return
            == handle of an interface's method as a class's
            no message
            run V | ldc handle:6:method:java/util/List.of:()Ljava/util/List;, return
            == a handle is resolved once
            run I | ldc handle:6:method:T.run:()I, ldc handle:6:method:T.run:()I,
                invokevirtual ~Object.equals:(L~Object;)Z, ireturn
            == a dynamic constant is made once
            @BootstrapMethods 1 handle:6:method:T.make:(BOOTSTRAPL~Class;J)J 1 long:4000000000
            field static calls I
            method static make (BOOTSTRAPL~Class;J)J | getstatic T.calls:I, iconst_1, iadd, dup, putstatic T.calls:I,
                i2l, lload_3,
                ladd, lreturn
            run J | ldc2_w dynamic:0:x:J, ldc2_w dynamic:0:x:J, ladd, lreturn
            == a dynamic constant may be null
            @BootstrapMethods 1 handle:6:method:T.make:(BOOTSTRAPL~Class;)L~Object; 0
            method static make (BOOTSTRAPL~Class;)L~Object; | aconst_null, areturn
            run L~Object; | ldc dynamic:0:x:L~String;, areturn
            == a dynamic constant of the wrong type
            @BootstrapMethods 1 handle:6:method:T.make:(BOOTSTRAPL~Class;)L~Object; 0
            method static make (BOOTSTRAPL~Class;)L~Object; | aload_1, areturn
            run I | ldc dynamic:0:x:I, ireturn
            == a dynamic constant as another's argument
            @BootstrapMethods 2 handle:6:method:T.name:(BOOTSTRAPL~Class;[L~Object;)L~Object; 0
                handle:6:method:T.name:(BOOTSTRAPL~Class;[L~Object;)L~Object; 3 dynamic:0:inner:L~Object; float:1.5
                type:()V
            method static 0x80 name (BOOTSTRAPL~Class;[L~Object;)L~Object; | aload_1, aload_3,
                invokestatic java/util/Arrays.toString:([L~Object;)L~String;,
                invokevirtual ~String.concat:(L~String;)L~String;, areturn
            run L~Object; | ldc dynamic:1:outer:L~Object;, areturn
            == a dynamic constant as its own argument
            no message
            constant utf8:x
            constant utf8:I
            constant raw:0c00010002
            constant raw:1100000003
            @BootstrapMethods 1 handle:6:method:T.make:(BOOTSTRAPL~Class;I)I 1 4
            method static make (BOOTSTRAPL~Class;I)I | iload_3, ireturn
            run V | ldc #4, return
            == a constant's bootstrap method fails once and for all
            @BootstrapMethods 1 handle:6:method:T.make:(BOOTSTRAPL~Class;)I 0
            field static calls I
            method static make (BOOTSTRAPL~Class;)I | iconst_1, getstatic T.calls:I, iconst_1, putstatic T.calls:I,
                idiv, ireturn
            run I | ldc dynamic:0:x:I, ireturn
            == an Error from a bootstrap method is not remembered
            @BootstrapMethods 1 handle:6:method:T.make:(BOOTSTRAPL~Class;)I 0
            field static calls I
            method static make (BOOTSTRAPL~Class;)I | getstatic T.calls:I, iconst_1, putstatic T.calls:I, ifne a,
                construct ~Error,
                athrow, a: frame, iconst_5, ireturn
            run I | ldc dynamic:0:x:I, ireturn
            == a call site's bootstrap method returns null
            @BootstrapMethods 1 handle:6:method:T.link:(BOOTSTRAPL~invoke/MethodType;)L~Object; 0
            method static link (BOOTSTRAPL~invoke/MethodType;)L~Object; | aconst_null, areturn
            run V | invokedynamic indy:0:m:()V, return
            == a missing bootstrap method
            no message
            @BootstrapMethods 1 handle:6:method:T.link:()V 0
            run V | invokedynamic indy:0:m:()V, return
            == each invokedynamic is linked by itself
            @BootstrapMethods 1 handle:6:method:T.link:(BOOTSTRAPL~invoke/MethodType;)L~Object; 0
            field static calls I
            method static link (BOOTSTRAPL~invoke/MethodType;)L~Object; | getstatic T.calls:I, iconst_1, iadd,
                putstatic T.calls:I,
                new ~invoke/ConstantCallSite, dup, aload_2,
                invokestatic ~invoke/MethodHandles.empty:(L~invoke/MethodType;)L~invoke/MethodHandle;,
                invokespecial ~invoke/ConstantCallSite.<init>:(L~invoke/MethodHandle;)V, areturn
            run I | invokedynamic indy:0:m:()V, invokedynamic indy:0:m:()V, getstatic T.calls:I, ireturn
            == invokeExact as static
            no message
            run V | invokestatic ~invoke/MethodHandle.invokeExact:()V, return
            == invokeBasic from outside
            no message
            run V | aconst_null, invokevirtual ~invoke/MethodHandle.invokeBasic:()V, return
            """.replace("BOOTSTRAP", "L~invoke/MethodHandles$Lookup;L~String;")
                .replace("LOOKUP", "method public static lookup ()L~Object; | "
                        + "invokestatic ~invoke/MethodHandles.lookup:()L~invoke/MethodHandles$Lookup;, areturn"));
    }
}
