// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED --add-exports java.base/jdk.internal.org.objectweb.asm.util=ALL-UNNAMED

/** The type checker's rules and static constraints (JVMS 4.9, 4.10.1). */
public class TypeChecking {
    public static void main(String[] arguments) {
        Cases.run("""
            == underflow
            run V | pop, return
            == overflow
            run V | limits 1 0, lconst_0, return
            == int as reference
            run V | iconst_0, athrow
            == float as int
            run I | fconst_0, iconst_0, iadd, ireturn
            == half a long
            run I | lconst_0, ireturn
            == two ints as a long
            run J | iconst_0, iconst_0, lreturn
            == pop splits a long
            run V | lconst_0, pop, return
            == pop2 splits a long
            run V | lconst_0, iconst_0, pop2, return
            == swap splits a long
            run V | lconst_0, iconst_0, swap, return
            == dup_x2 splits a long
            run V | lconst_0, iconst_0, iconst_0, dup_x2, return
            == dup2_x1 splits a long
            run V | lconst_0, lconst_0, dup2_x1, return
            == dup2_x2 splits a long
            run V | lconst_0, iconst_0, lconst_0, dup2_x2, return
            == dup overflows
            run V | limits 1 0, iconst_0, dup, return
            == top cannot be popped
            run V | iconst_0, a: frame / top, pop, return
            == unset local
            run V | iload_0, return
            == load past the locals
            run V | limits 2 1, iload_1, return
            == long load past the locals
            run V | limits 2 1, lload_0, return
            == store past the locals
            run V | limits 2 1, lconst_0, lstore_0, return
            == wide store past the locals
            run V | iconst_0, istore 65535, return
            == iinc of a float
            run V | fconst_0, fstore_0, iinc 0 1, return
            == a long's second half is overwritten
            run V | lconst_0, lstore_0, iconst_0, istore_1, lload_0, return
            == a long overwrites its neighbour
            run V | iconst_0, istore_1, lconst_0, lstore_0, iload_1, return
            == falls off the end
            run V | nop
            == unknown opcode
            run V | bytes xcb, return
            == breakpoint
            no message
            run V | bytes xca, return
            == cut-off instruction
            run V | return, bytes x11 x00
            == wide nop
            run V | bytes xc4000000, return
            == jsr
            run V | jsr a, a: return
            == ret
            run V | ret 0
            == dead code needs a frame
            run V | return, return
            == dead code is checked
            run V | return, frame, pop, return
            == branch without a frame
            run V | goto a, a: return
            == branch into an instruction
            run V | sipush 0, goto 1
            == branch before the start
            run V | goto -1
            == branch past the end
            run V | goto_w 60000
            == branch with another depth
            run V | iconst_0, goto a, a: frame, return
            == branch with another local
            run V | fconst_0, fstore_0, goto a, a: frame I, return
            == falling into another type
            run V | fconst_0, frame / I, return
            == frame inside an instruction
            run V | sipush 0, return, @StackMapTable 1 x01
            == frame past the end
            run V | return, @StackMapTable 1 x05
            == reserved frame
            run V | return, @StackMapTable 1 x80 0
            == chop of nothing
            run V | return, @StackMapTable 1 xfa 0
            == chop of a long, and append
            run I | iconst_1, istore_0, lconst_0, lstore_1, nop, iload_0, ireturn, @StackMapTable 2 xfd 4 x0104 xfa 0
            == short table
            run V | return, @StackMapTable 2 x00
            == long table
            run V | return, @StackMapTable 0 x00
            == empty table
            run V | return, @StackMapTable
            == unknown item
            run V | return, @StackMapTable 1 x4009
            == item is no class
            run V | return, frame int:1, return
            == uninitialized item without new
            run V | return, frame new@0, return
            == too many locals in a frame
            run V | limits 1 1, return, frame J, return
            == too deep a frame
            run V | limits 1 1, return, frame / J, return
            == unsorted lookupswitch
            run V | iconst_0, lookupswitch a 2 a 1 a, a: frame, return
            == repeated key
            run V | iconst_0, lookupswitch a 1 a 1 a, a: frame, return
            == empty lookupswitch
            run V | iconst_0, lookupswitch a, a: frame, return
            == empty tableswitch
            no message
            run V | iconst_0, tableswitch a 5, a: frame, return
            == tableswitch at the end of the ints
            run I | ldc int:2147483647, tableswitch a 2147483646 a b, a: frame, iconst_0, ireturn, b: frame, iconst_1,
                ireturn
            == case without a frame
            run V | iconst_0, tableswitch a 0 b, a: frame, nop, b: return
            == padding is free
            run V | iconst_0, bytes xab0101 0 11 0 0, frame, return
            == value from a void method
            run V | iconst_0, ireturn
            == no value
            run I | return
            == float for an int
            run I | fconst_0, freturn
            == object for a string
            run L~String; | construct ~Object, areturn
            == narrow results
            run I | invokestatic T.b:()B, invokestatic T.z:()Z, iadd, invokestatic T.c:()C, iadd, ireturn
            method static b ()B | sipush 511, ireturn
            method static z ()Z | bipush 6, ireturn
            method static c ()C | iconst_m1, ireturn
            == ldc of index zero
            run V | ldc #0, return
            == ldc past the pool
            run V | ldc_w #999, return
            == ldc of a long
            run V | ldc long:1, return
            == ldc2_w of an int
            run V | ldc2_w int:1, return
            == ldc of text
            run V | ldc utf8:x, return
            == ldc of a long's second entry
            constant long:1
            run V | ldc #2, return
            == new of an array
            run V | new [I, return
            == new of a string constant
            run V | new string:x, return
            == newarray of nothing
            run V | iconst_0, newarray 3, return
            == no dimensions
            run V | multianewarray [[I 0, return
            == more dimensions than the type
            run V | iconst_0, iconst_0, multianewarray [I 2, return
            == multianewarray of a class
            run V | iconst_0, multianewarray T 1, return
            == int from a float array
            run V | iconst_1, newarray 6, iconst_0, iaload, return
            == reference from an int array
            run V | iconst_1, newarray 10, iconst_0, aaload, return
            == byte into a char array
            run V | iconst_1, newarray 5, iconst_0, iconst_0, bastore, return
            == booleans and bytes share their instructions
            run I | iconst_1, newarray 4, dup, iconst_0, iconst_3, bastore, iconst_0, baload, ireturn
            == but are not the same arrays
            run [B | iconst_1, newarray 4, areturn
            == length of an object
            run V | ldc string:x, arraylength, return
            == element of null is null
            run L~String; | aconst_null, iconst_0, aaload, areturn
            == an array is Cloneable and Serializable
            method static a ([I)L~Cloneable; | aload_0, areturn
            method static b ([[I)[Ljava/io/Serializable; | aload_0, areturn
            method static c ([[L~String;)[L~Object; | aload_0, areturn
            == but no other interface
            method static a ([I)L~Runnable; | aload_0, areturn
            == ints are no objects
            method static a ([I)[L~Object; | aload_0, areturn
            == too few dimensions
            method static a ([L~Object;)[[L~Object; | aload_0, areturn
            == any class passes for an interface
            method static a ([L~Object;)[L~Runnable; | aload_0, areturn
            == throw of a string
            run V | ldc string:x, athrow
            == catch of a string
            run V | a: nop, b: return, c: frame / ~Object, return, catch a b c ~String
            == handler without a frame
            run V | a: nop, b: return, catch a b b
            == handler starts inside an instruction
            run V | sipush 0, b: return, catch 1 b b
            == handler ends inside an instruction
            run V | sipush 0, b: return, catch 0 1 b
            == handler is inside an instruction
            run V | sipush 0, b: return, catch 0 b 1
            == handler with too narrow a type
            run V | a: nop, b: return, c: frame / ~Error, return, catch a b c
            == handler needs a local that changes
            run V | iconst_0, istore_0, a: fconst_0, fstore_0, nop, b: return, c: frame I / ~Throwable, return,
                catch a b c
            == a last store does not reach the handler
            run V | iconst_0, istore_0, a: fconst_0, fstore_0, b: return, c: frame I / ~Throwable, return, catch a b c
            == a first store comes too late for it
            run V | iconst_0, a: istore_0, nop, b: return, c: frame I / ~Throwable, return, catch a b c
            == a frame drops what a handler needs
            run V | iconst_0, istore_0, a: nop, frame, nop, b: return, c: frame I / ~Throwable, return, catch a b c
            == two ranges of one handler
            run V | iconst_0, istore_0, a: nop, b: fconst_0, fstore_0, iconst_0, istore_0, d: fconst_0, fstore_0,
                e: return,
                c: frame I / ~Throwable, return, catch a b c, catch d c c
            == variable starts inside an instruction
            run V | sipush 0, return, @LocalVariableTable 1 1 2 utf8:x utf8:I 0
            == variable ends inside an instruction
            run V | sipush 0, return, @LocalVariableTable 1 0 1 utf8:x utf8:I 0
            == getfield of a method
            run V | aconst_null, getfield method:T.m:()V, return
            == field of an array
            run V | aconst_null, getfield [I.length:I, return
            == field of another class
            run V | ldc string:x, getfield T.x:I, return
            == putfield to another class
            run V | ldc string:x, iconst_0, putfield T.x:I, return
            == putstatic of another type
            run V | fconst_0, putstatic T.x:I, return
            == wrong argument
            run V | iconst_0, fconst_0, invokestatic T.m:(FI)V, return
            == wrong receiver
            run V | ldc string:x, invokevirtual T.m:()V, return
            == invokevirtual of an interface method
            run V | aconst_null, invokevirtual imethod:~Runnable.run:()V, return
            == invokeinterface of a class's method
            run V | aconst_null, invokeinterface method:T.m:()V, return
            == static interface method before version 52
            class T version 51
            run V | invokestatic imethod:I.m:()V, return
            == invokeinterface miscounts
            run V | aconst_null, bytes xb9 imethod:~Runnable.run:()V x0200, return
            == invokeinterface's last byte
            run V | aconst_null, bytes xb9 imethod:~Runnable.run:()V x0101, return
            == invokedynamic of a method
            run V | invokedynamic method:T.m:()V, return
            == invokedynamic's last bytes
            @BootstrapMethods 1 handle:6:method:T.b:()V 0
            run V | bytes xba indy:0:m:()V x0100, return
            == invokedynamic of a constructor
            @BootstrapMethods 1 handle:6:method:T.b:()V 0
            run V | invokedynamic indy:0:<init>:()V, return
            == dynamic constant of the wrong size
            @BootstrapMethods 1 handle:6:method:T.b:()V 0
            run V | ldc dynamic:0:x:J, return
            == invokevirtual of a constructor
            run V | new T, invokevirtual T.<init>:()V, return
            == invokespecial of a stranger's method
            method m ()V | aload_0, invokespecial ~String.length:()I, return
            == invokespecial on a stranger
            method m ()V | ldc string:x, invokespecial ~Object.hashCode:()I, return
            == invokespecial of an indirect superinterface
            class T implements java/util/List
            method m ()V | aload_0, invokespecial imethod:~Iterable.spliterator:()Ljava/util/Spliterator;, return
            == use before construction
            run V | new ~Object, invokevirtual ~Object.hashCode:()I, return
            == cast before construction
            run V | new ~Object, checkcast ~Object, return
            == return before construction
            run L~Object; | new ~Object, areturn
            == comparing and locking before construction
            run V | new ~Object, dup, monitorenter, dup, monitorexit, ifnull a, a: frame, return
            == constructed twice
            run V | construct ~Object, invokespecial ~Object.<init>:()V, return
            == constructed as another class
            run V | new T, invokespecial ~Object.<init>:()V, return
            == construction reaches every copy
            run L~String; | n: new ~String, dup, astore_0, goto a, a: frame new@n / new@n,
                invokespecial ~String.<init>:()V,
                aload_0, areturn
            == unconstructed on a backward branch
            run V | n: new ~Object, a: frame / new@n, iconst_0, ifne a, return
            == a handler sees the object constructed too
            run V | n: new ~Object, astore_0, aload_0, a: invokespecial ~Object.<init>:()V, b: return,
                c: frame new@n / ~Throwable, return, catch a b c
            == constructor without super
            method <init> ()V | return
            == constructor of a stranger
            method <init> ()V | aload_0, invokespecial ~String.<init>:()V, return
            == a frame forgets that this is unconstructed
            method <init> ()V | goto a, a: frame, return
            == a handler around super
            method <init> ()V | aload_0, a: invokespecial ~Object.<init>:()V, b: return, c: frame / ~Throwable, return,
                catch a b c
            == own field before super
            field x I
            method <init> ()V | aload_0, iconst_0, putfield T.x:I, aload_0, invokespecial ~Object.<init>:()V, return
            == undeclared field before super
            method <init> ()V | aload_0, iconst_0, putfield T.x:I, aload_0, invokespecial ~Object.<init>:()V, return
            == reading a field before super
            field x I
            method <init> ()V | aload_0, getfield T.x:I, return
            == protected method on another object
            run V | construct ~Object, invokevirtual ~Object.clone:()L~Object;, return
            == clone of an array
            run V | iconst_0, newarray 10, invokevirtual ~Object.clone:()L~Object;, return
            == finalize of an array
            run V | iconst_0, newarray 10, invokevirtual ~Object.finalize:()V, return
            == protected field of another object
            class T extends java/io/FilterReader
            method m (Ljava/io/FilterReader;)V | aload_1, getfield java/io/FilterReader.in:Ljava/io/Reader;, return
            == protected field of a subclass
            class T extends java/io/FilterReader
            method m (LS;)V | aload_1, aconst_null, putfield java/io/FilterReader.lock:L~Object;, return
            class S extends T
            == protected constructor
            class T extends ~ClassLoader
            run V | construct ~ClassLoader, return
            == equal names and Object load nothing
            show loads
            method static a (LA;)LA; | aload_0, areturn
            method static b (LA;)L~Object; | aload_0, checkcast B, dup, instanceof C, pop, areturn
            == an interface loads alone
            show loads
            method static a (LA;)LI; | aload_0, areturn
            interface I
            == null in a slot that a frame drops
            run V | aconst_null, goto a, a: frame / top, return
            == classes load in order
            show loads
            method static a (LA;LC;)V | aload_0, aload_1, invokestatic T.b:(LB;LD;)V, goto a, a: frame E F, return
            class A extends B
            class B
            class C extends D
            class D
            interface E
            interface F
            == catch types load
            show loads
            method static a ()V | a: nop, b: return, c: frame / ~Throwable, return, catch a b c A
            class A extends ~Error
            == a missing class
            method static a (LA;)LB; | aload_0, areturn
            class B
            == a superclass is verified first
            class T extends A
            method m ()V | pop, return
            class A
            method m ()V | nop
            == an interface is verified with its class
            class T implements I
            interface I
            method static public m ()V | nop
            == a callee is verified when it is first used
            run V | ldc class:A, pop, getstatic T.go:Z, iconst_1, putstatic T.go:Z, ifeq a, invokestatic A.m:()V,
                a: frame, return
            field static go Z
            class A
            method static m ()V | nop
            == version 50 falls back on inference
            class T version 50
            run I | goto a, a: iconst_1, ireturn
            == which has its own rules
            class T version 50
            run I | goto a, a: fconst_1, ireturn
            == but not from a malformed table
            class T version 50
            run V | return, @StackMapTable 1 x80 0
            == inference: underflow
            class T version 49
            run V | pop, return
            == inference: falls off the end
            class T version 45.3
            run V | nop
            == inference: protected method
            class T version 49
            run V | construct ~Object, invokevirtual ~Object.clone:()L~Object;, return
            == inference: protected field
            class T version 49 extends java/io/FilterReader
            method m (Ljava/io/FilterReader;)V | aload_1, getfield java/io/FilterReader.in:Ljava/io/Reader;, return
            == inference: class constants came with version 49
            class T version 48
            run V | ldc class:T, return
            == inference: handler inside an instruction
            class T version 49
            run V | sipush 0, b: return, catch 0 b 1
            == inference: a missing class
            class T version 49
            method static a (LA;)LB; | aload_0, areturn
            class B
            """);
    }
}
